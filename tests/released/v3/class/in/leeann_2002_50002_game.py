print("ann 2002")
