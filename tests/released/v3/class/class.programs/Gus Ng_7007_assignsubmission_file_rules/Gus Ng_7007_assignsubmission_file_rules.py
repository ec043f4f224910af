def go():
    print("gus")
