from ptodoc.cli.main import main

main()
