require("faultsmith.ftplugin").apply("faultmatrix")
