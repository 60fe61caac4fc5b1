from bellcab_tui.cli import main

raise SystemExit(main())
