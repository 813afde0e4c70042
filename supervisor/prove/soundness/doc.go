// Package soundness tests that the prover is never wrong when it says "proved". It has only tests.
//
// They generate pairs of programs that differ by a refactoring or by a near miss of one, and run in Node
// each pair that is proved. Both programs get the same inputs, and all that they do is written to a
// trace. A proved pair whose traces differ is a false proof. `make soundness` runs 100,000 pairs.
package soundness
