from tienlen_lobby.server import main

main()
