from tienlen_gateway.server import main

if __name__ == "__main__":
    main()
