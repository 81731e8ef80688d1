! No clause names a host's string unless its length is constant.
subroutine outer(m, r)
  implicit none
  integer :: m, r(1000)
  character(m) :: word
  character(3) :: fixed
  call inner
contains
  subroutine inner
    integer :: i
    ! expect: serial
    do i = 1, 1000
      word = achar(65 + mod(i, 20))
      r(i) = iachar(word(1:1))
    end do
    ! expect: parallel
    do i = 1, 1000
      fixed = achar(65 + mod(i, 20))
      r(i) = r(i) + iachar(fixed(1:1))
    end do
  end subroutine
end subroutine
program host_length_copy
  implicit none
  integer :: r(1000)
  call outer(3 + command_argument_count(), r)
  print *, sum(r)
end program
