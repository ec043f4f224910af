import rules

rules.go()
