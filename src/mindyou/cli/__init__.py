"""The command line. `root` lists the commands and the module that defines each."""
