! A routine that has its own OMP_GET_LEVEL cannot test the team, and one that uses OMP_LIB need not declare it.
subroutine own(x, n)
  real(8) :: x(n), omp_get_level
  omp_get_level = 2
  ! level: not threaded: a caller's loop has the threads
  do i = 1, n
    x(i) = sqrt(omp_get_level*i)
  end do
end subroutine
subroutine imported(x, n)
  !$ use omp_lib
  real(8) :: x(n)
  ! level: no caller's loop is on threads
  do i = 1, n
    x(i) = x(i) + sqrt(3d0*i)
  end do
end subroutine
program names_of_the_library
  real(8), save :: a(50,4000), b(200000)
  do j = 1, 4000
    call own(a(1,j), 50)
    call imported(a(1,j), 50)
  end do
  call own(b, 200000)
  call imported(b, 200000)
  print *, a(3,3000), b(150000)
end program
