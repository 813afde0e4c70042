// Package changes decides which changes of a candidate stay, and with what evidence.
package changes
