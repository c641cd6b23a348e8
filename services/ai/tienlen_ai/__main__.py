from tienlen_ai.server import main

if __name__ == "__main__":
    main()
