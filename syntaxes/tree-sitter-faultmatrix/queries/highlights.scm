["listversions" "listtests"] @keyword
(test_label) @markup.heading
(version_label) @label

; A test that finds a fault stands out from the many that miss it.
(found) @diff.plus
(missed) @comment

; The rest repeats the universe's query, since each editor has its own way to inherit one.

; Settings

["setenv" (assignment)] @keyword
(name) @variable.parameter
(value) @string

; mts options

[(opening) "]" (flag)] @keyword
(arguments) @string
(script) @function
(file) @string.special.path
(comment) @comment
(escape) @constant.character.escape
"|" @punctuation.delimiter

; Shell text

(operator) @operator
(number) @constant.numeric
(string) @string
(variable) @variable.parameter
