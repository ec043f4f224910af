print("ann 1001")
