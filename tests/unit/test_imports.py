import grimp


def test_no_package_is_imported_by_a_module_that_it_imports():
    """`lint-imports` finds cycles between siblings, but not those through a package's own `__init__.py`."""
    graph = grimp.build_graph("mindyou", cache_dir=None)
    packages = [module for module in graph.modules if graph.find_children(module)]
    assert [
        package for package in packages if graph.find_upstream_modules(package) & graph.find_downstream_modules(package)
    ] == []
