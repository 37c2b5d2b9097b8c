from byhand.cli import main

main()
