! IEEE_GET_FLAG reads the flags under any name.
program ieee_flags_read_renamed
  use, intrinsic :: ieee_exceptions, only: fetch => ieee_get_flag, ieee_overflow
  implicit none
  real :: a(1000)
  integer :: i
  logical :: raised
  a = 1
  a(1000) = huge(a)
  ! expect: serial
  do i = 1, 1000
    a(i) = 2*a(i)
  end do
  call fetch(ieee_overflow, raised)
  print *, raised
end program
