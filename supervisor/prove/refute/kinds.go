package refute

import (
	"strings"
	"sync"
)

// kinds is a set of the sorts of value that an input can be.
type kinds uint16

// In the order of preference, where a use allows several: `x.length` is taken for an array's.
const (
	anArray kinds = 1 << iota
	aNumber
	aString
	aBoolean
	aPromise
	aDate
	aRegExp
	aMap
	aSet
	anError
	anObject
	aFunction
)

var kindNames = []string{"array", "number", "string", "boolean", "promise", "date", "regexp", "map", "set", "error", "object", "function"}

func (k kinds) preferred() kinds { return k & -k }

// builtIn lists the globals that the interpreter has. Every other global is a stand-in.
var builtIn = strings.Fields(`undefined NaN Infinity Object Array String Number BigInt RegExp Date Boolean Proxy Reflect Error
	AggregateError TypeError ReferenceError SyntaxError RangeError EvalError URIError Math JSON ArrayBuffer DataView Uint8Array
	Uint8ClampedArray Int8Array Uint16Array Int16Array Uint32Array Int32Array Float32Array Float64Array BigInt64Array BigUint64Array
	Symbol WeakSet WeakMap Map Set Promise Iterator isNaN parseInt parseFloat isFinite decodeURI decodeURIComponent encodeURI
	encodeURIComponent escape unescape`)

func byName(lists map[kinds]string) map[string]kinds {
	all := map[string]kinds{}
	for k, names := range lists {
		for name := range strings.FieldsSeq(names) {
			all[name] |= k
		}
	}
	return all
}

// receivers says what has a method of each name.
var receivers = sync.OnceValue(func() map[string]kinds {
	return byName(map[kinds]string{
		anArray: `at concat every fill filter find findIndex findLast findLastIndex flat flatMap forEach includes indexOf join lastIndexOf
			map pop push reduce reduceRight reverse shift slice some sort splice toReversed toSorted unshift entries keys values`,
		aString: `at charAt charCodeAt codePointAt concat endsWith includes indexOf lastIndexOf localeCompare match matchAll normalize padEnd
			padStart repeat replace replaceAll slice split startsWith substr substring toLowerCase toUpperCase trim trimEnd trimLeft
			trimRight trimStart`,
		aNumber:   "toFixed toPrecision",
		aPromise:  "then catch finally",
		aDate:     "getTime toISOString getFullYear getMonth getDate getDay getHours getMinutes getSeconds getUTCFullYear getUTCMonth getUTCDate",
		aRegExp:   "test exec",
		aMap:      "forEach entries keys values",
		aSet:      "forEach entries keys values",
		aFunction: "apply bind call",
	})
})

// arguments says what the first argument of a built-in function or method is.
var arguments = sync.OnceValue(func() map[string]kinds {
	return byName(map[kinds]string{
		anArray:  "Array.from Promise.all Promise.allSettled Promise.any Promise.race Set",
		anObject: "Object.keys Object.values Object.entries Object.assign Object.hasOwn Object.freeze Reflect.ownKeys",
		aNumber:  "Array Number.isInteger Number.isFinite Number.isNaN isNaN isFinite .slice .substr .substring .splice .at .charAt .charCodeAt .repeat .padStart .padEnd .toFixed",
		aString: `parseInt parseFloat Number.parseInt Number.parseFloat JSON.parse RegExp encodeURIComponent decodeURIComponent .test .exec
			.startsWith .endsWith .split .join .localeCompare .hasOwnProperty`,
		aFunction: ".map .filter .forEach .some .every .reduce .flatMap .then .catch .finally .sort",
	})
})

// classes says what `instanceof` and a type's name mean.
var classes = sync.OnceValue(func() map[string]kinds {
	return byName(map[kinds]string{
		anArray: "Array ReadonlyArray Iterable", aPromise: "Promise PromiseLike", aDate: "Date", aRegExp: "RegExp",
		aMap: "Map ReadonlyMap", aSet: "Set ReadonlySet", anError: "Error", aFunction: "Function",
	})
})

// typeNames says what `typeof` and a keyword type mean.
var typeNames = map[string]kinds{"number": aNumber, "string": aString, "boolean": aBoolean, "object": anObject, "function": aFunction}
