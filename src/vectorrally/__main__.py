from vectorrally._cli.main import main

main()
