! The buffer that telaio adds to a procedure must not make a second run change the main program.
module smoothing
  implicit none
contains
  subroutine fill(a, n)
    integer, intent(in) :: n
    real(8), intent(out) :: a(n,n)
    a = 1
  end subroutine

  subroutine step(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n,n)
    a(2:n-1,:) = a(1:n-2,:) + a(3:n,:)
  end subroutine
end module

program buffer_is_no_work_array
  use smoothing
  implicit none
  real(8), allocatable :: a(:,:)
  integer :: i, n
  n = 40 + command_argument_count()
  allocate (a(n,n))
  call fill(a, n)
  do i = 1, 3
    call step(a, n)
  end do
  print *, a(5,5)
end program
