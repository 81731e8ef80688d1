! Threads that each assign their own elements under a mask must not store the others back.
module owners
  implicit none
contains
  subroutine claim(a, owner, k)
    integer, intent(inout) :: a(:)
    integer, intent(in) :: owner(:), k
    where (cshift(owner, 1) == k) a = k + 1
  end subroutine
end module
program masks_of_threads
  use owners
  implicit none
  integer, save :: a(400000), owner(400000)
  integer :: i, k
  do i = 1, size(a)
    owner(i) = mod(i, 32)
  end do
  !$omp parallel do
  do k = 0, 31
    call claim(a, owner, k)
  end do
  print *, count(a == 0)
end program
