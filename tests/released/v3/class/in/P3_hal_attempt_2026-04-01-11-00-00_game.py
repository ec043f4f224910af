print("hal")
