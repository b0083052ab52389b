(comment) @comment

; Directives

(keyword) @keyword

(directive (keyword) @keyword (argument) @constant.numeric
  (#any-of? @keyword ".i" ".o" ".p" ".s"))

(directive (keyword) @keyword (argument) @type
  (#eq? @keyword ".r"))

(directive (keyword) @keyword (argument) @variable.parameter
  (#any-of? @keyword ".ilb" ".ob"))

; Rows

(input) @constant.numeric
(output) @string

([(source) (target)] @constant.builtin
  (#any-of? @constant.builtin "*" "ANY"))

([(source) (target)] @type
  (#not-any-of? @type "*" "ANY"))
