// Command empty does nothing. The time that it takes is the floor for any Go program.
package main

func main() {}
