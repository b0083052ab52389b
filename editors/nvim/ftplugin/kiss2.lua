require("faultsmith.ftplugin").apply("kiss2", "#")
