! Of four blocks, the kernel that is parallel gets the threads. Around one that is not, the loop over blocks does.
module kernels
contains
  subroutine fill(x, n)
    real(8) :: x(n)
    ! level: threaded
    do i = 1, n
      x(i) = sqrt(1d0*i)
    end do
  end subroutine
  subroutine smooth(x, n)
    real(8) :: x(n)
    do i = 2, n
      x(i) = sqrt(x(i) + x(i-1))
    end do
  end subroutine
end module
program few_blocks
  use kernels
  real(8), save :: x(100000,4)
  ! level: not threaded: it has few iterations, so the procedures that it calls have the threads
  do k = 1, 4
    call fill(x(:,k), 100000)
  end do
  ! level: threaded
  do k = 1, 4
    call smooth(x(:,k), 100000)
  end do
  ! level: not threaded: it has too little work for threads
  do k = 1, 4
    x(1,k) = k
  end do
  print *, x(1,:), x(99999,:)
end program
