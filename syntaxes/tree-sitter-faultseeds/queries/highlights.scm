(id) @function.macro
(order) @constant.numeric
(file) @string.special.path
(mark) @keyword
(comment) @comment
