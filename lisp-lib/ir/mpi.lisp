;;; What the calls of MPI 3.1 do with their arguments, in the notation of libraries.lisp. An argument is only read if
;;; Open MPI's manual and both of its Fortran modules agree on that.

(define +mpi+
  '(("rrw" abort add_error_string comm_set_errhandler comm_set_info comm_set_name file_delete file_preallocate
     file_set_atomicity file_set_errhandler file_set_info file_set_size info_delete type_set_name win_fence win_flush
     win_flush_local win_lock_all win_set_errhandler win_set_info win_set_name win_unlock) ("Lrrrrrrorw" accumulate)
    ("ww" add_error_class comm_get_parent finalized info_create initialized is_thread_main query_thread)
    ("rww" add_error_code cartdim_get comm_dup comm_get_errhandler comm_get_info comm_group comm_join comm_rank
     comm_remote_group comm_remote_size comm_size comm_test_inter error_class file_get_amode file_get_atomicity
     file_get_errhandler file_get_group file_get_info file_get_position file_get_position_shared file_get_size
     group_rank group_size ibarrier info_dup info_get_nkeys init_thread open_port topo_test type_create_f90_integer
     type_dup type_size type_size_x win_get_errhandler win_get_group win_test) ("rr" aint_add aint_diff)
    ("RrrBrrrw" allgather alltoall neighbor_allgather neighbor_alltoall) ("RrrBRRrrw" allgatherv neighbor_allgatherv)
    ("RBrrorw" allreduce exscan reduce_scatter_block scan) ("RRRrBRRrrw" alltoallv neighbor_alltoallv)
    ("RRRRBRRRrw" alltoallw neighbor_alltoallw)
    ("rw" barrier cancel close_port file_sync win_complete win_flush_all win_flush_local_all win_sync win_unlock_all
     win_wait) ("Brrrrw" bcast) ("Rrrrrrw" bsend rsend send ssend)
    ("Lrrrrrww" bsend_init ibsend irecv irsend isend issend recv_init rsend_init send_init ssend_init)
    ("Lrw" buffer_attach) ("rrrBw" cart_coords graph_neighbors probe) ("rrRRrww" cart_create graph_create)
    ("rrBBBw" cart_get) ("rrRRww" cart_map graph_map) ("rRww" cart_rank cart_sub) ("rrrwww" cart_shift info_get)
    ("rrrrww" comm_accept comm_connect comm_split_type file_open type_create_hvector type_vector)
    ("rrww" comm_compare comm_create comm_dup_with_info file_get_byte_offset file_get_type_extent
     graph_neighbors_count group_compare group_difference group_intersection group_union info_get_nthkey
     intercomm_merge lookup_name type_contiguous type_create_f90_complex type_create_f90_real type_match_size
     win_create_dynamic) ("rrrww" comm_create_group comm_split pack_external_size pack_size type_create_resized)
    ("bw" comm_disconnect comm_free errhandler_free file_close group_free info_free op_free request_free start
     type_commit type_free win_free)
    ("rwww" comm_get_name error_string graphdims_get type_get_extent type_get_extent_x type_get_name
     type_get_true_extent type_get_true_extent_x win_get_name) ("rlww" comm_idup) ("LLLrrrrw" compare_and_swap)
    ("rrBw" dims_create) ("rrRRRRrrww" dist_graph_create) ("rrRRrRRrrww" dist_graph_create_adjacent)
    ("rrBBrBBw" dist_graph_neighbors) ("rbbww" dist_graph_neighbors_count) ("B" f_sync_reg) ("LLrrrorw" fetch_and_op)
    ("rwwwww" file_get_view type_get_envelope)
    ("rLrrww" file_iread file_iread_all file_iread_shared file_iwrite file_iwrite_all file_iwrite_shared)
    ("rrLrrww" file_iread_at file_iread_at_all file_iwrite_at file_iwrite_at_all)
    ("rBrrBw" file_read file_read_all file_read_ordered file_read_shared)
    ("rLrrw" file_read_all_begin file_read_ordered_begin file_write_all_begin file_write_ordered_begin)
    ("rLBw" file_read_all_end file_read_at_all_end file_read_ordered_end file_write_all_end file_write_at_all_end
     file_write_ordered_end) ("rrBrrBw" file_read_at file_read_at_all)
    ("rrLrrw" file_read_at_all_begin file_write_at_all_begin)
    ("rrrw" file_seek file_seek_shared info_set publish_name unpublish_name win_post win_start)
    ("rrrrrrw" file_set_view) ("rRrrBw" file_write file_write_all file_write_ordered file_write_shared)
    ("rrRrrBw" file_write_at file_write_at_all) ("w" finalize init) ("RrrBrrrrw" gather scatter)
    ("RrrBRRrrrw" gatherv) ("Lrrrrrrrw" get put) ("LrrLrrrrrrorw" get_accumulate) ("Lww" get_address)
    ("Rrww" get_count get_elements get_elements_x) ("www" get_library_version get_processor_name get_version)
    ("rrrBBw" graph_get) ("rrRww" group_excl group_incl group_range_excl group_range_incl)
    ("rrRrBw" group_translate_ranks) ("LrrLrrrww" iallgather ineighbor_allgather ineighbor_alltoall)
    ("LrrLLLrrww" iallgatherv) ("LLrrorww" iallreduce iexscan ireduce_scatter_block iscan) ("LlrLlrrww" ialltoall)
    ("LLLrLLLrrww" ialltoallv) ("LLLLLLLLrww" ialltoallw) ("Lrrrrww" ibcast win_create)
    ("LrrLrrrrww" igather iscatter) ("LrrLLLrrrww" igatherv) ("rrrwwBw" improbe) ("Lrrbww" imrecv)
    ("LrrLRRrrww" ineighbor_allgatherv) ("LRRrLRRrrww" ineighbor_alltoallv) ("LRRRLRRRrww" ineighbor_alltoallw)
    ("rrwww" info_get_valuelen) ("rrrrrww" intercomm_create) ("rrrwBw" iprobe mprobe) ("LLrrorrww" ireduce)
    ("LLLrorww" ireduce_scatter) ("LLLrLrrrrww" iscatterv) ("BrrbBw" mrecv) ("oww" op_commutative) ("RrrBrbrw" pack)
    ("rRrrBrbw" pack_external) ("Lrrrrrrorww" raccumulate) ("BrrrrrBw" recv) ("RBrrorrw" reduce)
    ("RBrrow" reduce_local) ("RBRrorw" reduce_scatter) ("rwBw" request_get_status) ("Lrrrrrrrww" rget rput)
    ("LrrLrrrrrrorww" rget_accumulate) ("RRRrBrrrrw" scatterv) ("RrrrrBrrrrrBw" sendrecv)
    ("BrrrrrrrBw" sendrecv_replace) ("rBw" startall) ("Bbw" status_set_cancelled)
    ("Brrw" status_set_elements status_set_elements_x) ("bwBw" test) ("Rww" test_cancelled) ("rBwBw" testall waitany)
    ("rBwwBw" testany) ("rBwBBw" testsome waitsome) ("rrrRRRRrrww" type_create_darray)
    ("rRRrww" type_create_hindexed type_indexed) ("rrRrww" type_create_hindexed_block type_create_indexed_block)
    ("rRRRww" type_create_struct) ("rRRRrrww" type_create_subarray) ("rrrrBBBw" type_get_contents) ("RrbBrrrw" unpack)
    ("rRrbBrrw" unpack_external) ("bBw" wait) ("rBBw" waitall) ("rLrw" win_attach) ("rRw" win_detach)
    ("rbw" win_get_info) ("rrrrw" win_lock) ("" wtick wtime))
  "(MODES NAME...), without the prefix mpi_. The calls that take a procedure, allocate memory or start processes are
left out.")

(define +resuming-mpi-calls+
  '("wait" "test" "start" "request_" "cancel" "win_" "file_" "finalize" "comm_dup" "comm_idup" "comm_free"
    "comm_disconnect" "type_dup" "type_free")
  "How the names of the calls begin that may use a buffer, or run a procedure, which an earlier call was given.")
