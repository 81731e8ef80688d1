! The wave equation in a box, by leapfrog steps on three time levels.
program wave3d
  implicit none
  integer, parameter :: n = 150, steps = 80
  real(8), allocatable :: old(:,:,:), now(:,:,:), new(:,:,:)
  integer :: i, j, k, t
  allocate (old(n,n,n), now(n,n,n), new(n,n,n))
  do k = 1, n
    do j = 1, n
      do i = 1, n
        now(i,j,k) = 1 + mod(i/9 + j/7 + k/5, 4)
        old(i,j,k) = now(i,j,k)
      end do
    end do
  end do
  do t = 1, steps
    do k = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          new(i,j,k) = 2*now(i,j,k) - old(i,j,k) + 0.1d0*(now(i-1,j,k) + now(i+1,j,k) + now(i,j-1,k) &
                     + now(i,j+1,k) + now(i,j,k-1) + now(i,j,k+1) - 6*now(i,j,k))
        end do
      end do
    end do
    do k = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          old(i,j,k) = now(i,j,k)
          now(i,j,k) = new(i,j,k)
        end do
      end do
    end do
  end do
  print '(es20.12)', sum(now**2)
end program wave3d
