! A nest is reordered only where its pointers are apart.
program reordered_nest
  implicit none
  integer, parameter :: n = 40
  integer, pointer :: p(:,:), q(:,:)
  integer :: i, j
  allocate(p(n,n), q(n,n), source=1)
  ! expect: parallel
  do i = 2, n
    do j = 1, n - 1
      p(i,j) = q(i-1,j+1) + i
    end do
  end do
  q => p
  ! expect: serial
  do i = 2, n
    do j = 1, n - 1
      p(i,j) = q(i-1,j+1) + j
    end do
  end do
  print *, p
end program
