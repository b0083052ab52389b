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
