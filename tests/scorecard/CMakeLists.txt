phalanx_add_folders(.)
