idf_component_register(SRCS main.c console.c model.c PRIV_REQUIRES hcnn vfs)
