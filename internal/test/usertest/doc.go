// Package usertest holds tests only. They do what a user does outside the checkout: install the
// commands, start a module and follow the tutorial.
package usertest
