from tienlen_engine.server import main

if __name__ == "__main__":
    main()
