require("faultsmith.ftplugin").apply("acts", "--")
