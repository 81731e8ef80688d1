! flags: '-fno-automatic -fcheck=all'
! -fopenmp turns the check for recursion off, but not beside -fno-automatic.
program static_recursion_check
  integer :: a(3000)
  ! expect: serial
  do i = 1, size(a)
    call count_steps(i, a(i))
  end do
  ! expect: parallel
  do i = 1, size(a)
    a(i) = a(i) + third(i)
  end do
  print *, sum(a)
contains
  subroutine count_steps(k, steps)
    integer :: steps
    steps = 0
    do while (steps**2 < k)
      steps = steps + 1
    end do
  end subroutine
  recursive integer function third(k)
    third = k/3
  end function
end program
