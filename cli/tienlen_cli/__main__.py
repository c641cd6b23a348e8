from tienlen_cli.main import main

main()
