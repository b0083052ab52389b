require("faultsmith.ftplugin").apply("faultseeds", "#")
