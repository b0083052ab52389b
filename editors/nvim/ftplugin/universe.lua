require("faultsmith.ftplugin").apply("universe")
