(comment) @comment
(header) @keyword
(system_section (text) @string)
(label) @label

; Parameters

(name) @variable.parameter
(type) @type
(base_choice) @string.special

((value) @constant.numeric
  (#match? @constant.numeric "^-?[0-9]+$"))

((value) @constant.builtin
  (#match? @constant.builtin "^([Tt]rue|TRUE|[Ff]alse|FALSE)$"))

((value) @string
  (#not-match? @string "^(-?[0-9]+|[Tt]rue|TRUE|[Ff]alse|FALSE)$"))

; Relations

((member) @constant.numeric
  (#match? @constant.numeric "^[0-9]+$"))

((member) @variable.parameter
  (#not-match? @variable.parameter "^[0-9]+$"))

; Constraints. Only the declarations say whether a bare word is a parameter or a value.

(number) @constant.numeric
(string) @string

((word) @constant.builtin
  (#match? @constant.builtin "^([Tt]rue|TRUE|[Ff]alse|FALSE)$"))

((word) @variable.parameter
  (#not-match? @variable.parameter "^([Tt]rue|TRUE|[Ff]alse|FALSE)$"))

["=>" "||" "&&" "!" "=" "==" "!=" "<" "<=" ">" ">=" "+" "-" "*" "/" "%"] @operator

; Test rows. Other cells stay plain, since the first row may hold names or values.

((cell) @constant.numeric
  (#match? @constant.numeric "^-?[0-9]+$"))

((cell) @constant.builtin
  (#match? @constant.builtin "^([*]|[Tt]rue|TRUE|[Ff]alse|FALSE)$"))

["(" ")"] @punctuation.bracket
[":" "," ";"] @punctuation.delimiter
