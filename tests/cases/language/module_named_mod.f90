! The name of a module hides an intrinsic.
module mod
 integer :: q
end module
program p
 use mod
  integer, parameter :: n = 300
  real(8), save :: a(n,n), b(n,n), c(n,n)
  real(8) :: top
  integer :: i, j, k
  
  a = 1; b = 2; c = 0; top = 0
  
  do i = 1, n
    do j = 1, n
      do k = 1, n
        c(i,j) = c(i,j) + a(i,k) * b(k,j)
      end do
    end do
  end do
  do j = 1, n
    do i = 1, n
      if (c(i,j) > top) top = c(i,j)
    end do
  end do
  print *, top
end
