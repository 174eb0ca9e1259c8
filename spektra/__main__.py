from spektra.cli import main

main()
