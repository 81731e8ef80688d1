! Prints what is sent.
module requests
  use iso_c_binding
  type(c_ptr) :: addresses(9)
  integer :: lengths(9), made = 0
end module

subroutine mpi_init(ierror)
  ierror = 0
end

subroutine mpi_comm_rank(icomm, irank, ierror)
  irank = icomm
  ierror = 0
end

subroutine mpi_send(buffer, n, itype, idest, itag, icomm, ierror)
  real(8) :: buffer(n)
  print *, buffer
  ierror = 0
end

subroutine mpi_send_init(buffer, n, itype, idest, itag, icomm, irequest, ierror)
  use requests
  real(8), target :: buffer(n)
  made = made + 1
  addresses(made) = c_loc(buffer)
  lengths(made) = n
  irequest = made
  ierror = 0
end

subroutine mpi_start(irequest, ierror)
  use requests
  real(8), pointer :: buffer(:)
  call c_f_pointer(addresses(irequest), buffer, [lengths(irequest)])
  print *, buffer
  ierror = 0
end
