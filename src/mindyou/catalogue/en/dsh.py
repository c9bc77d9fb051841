SENTENCES = {
    "restart": "Start dsh again to use it. Where dsh's own Schedule tools are on, they keep their names and their "
    "tasks, and mindyou adds only its other tools.",
}
