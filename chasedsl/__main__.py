from chasedsl.cli import main

main()
