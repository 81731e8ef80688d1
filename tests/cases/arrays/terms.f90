! A short loop of terms is one sweep only if no term needs what another iteration stored elsewhere.
module convolving
  integer, parameter :: taps(-2:2) = [1, 4, 6, 4, 1]
contains
  subroutine blur(a, t, n)
    integer :: a(:,:), t(:,:), n, k
    do k = -2, 2
      ! array: threaded
      t = t + taps(k)*a(3+k:n-2+k,:) - k
    end do
    print *, k, t
    do k = 3, 1, -2
      t(2:,:) = t(2:,:) + k*t(:n-5,:)
    end do
    print *, k, t
    do k = 1, 3
      t = mod(t, 7) + t(1,1)*k
    end do
    do k = 0, 2
      t = t + cshift(t, k, 2) - t(2,2)
    end do
    print *, k, t
  end subroutine
  subroutine edges(a, z)
    integer :: a(:,:), z(0:,:), slope(size(a, 1),size(a, 2)), i, j, total
    integer, allocatable :: copy(:,:), other(:,:)
    ! array: threaded
    copy = a
    slope = 0
    do j = 2, size(a, 2) - 1
      do i = 2, size(a, 1) - 1
        slope(i,j) = dot_product([1, 2, -1], a(i+1,j-1:j+1) - a(i-1,j-1:j+1))
      end do
    end do
    ! array: threaded
    slope(:,1) = eoshift(a(:,1), iand(z(0,1), 7) - 3)
    other = z
    print *, lbound(copy), lbound(other), copy, other, slope
    ! array: threaded
    total = sum([(a(i,1)*i, i = 1, size(a, 1))]) + maxval([(a(i,2) - i, i = 1, size(a, 1))])
    print *, total, i
  end subroutine
  subroutine grow(a)
    integer :: a(:), k
    integer, allocatable :: t(:)
    t = a(1:1)
    do k = 2, 4
      t = size(t)*a(1:k)
    end do
    print *, t
  end subroutine
end module
program terms
  use convolving
  integer :: a(9,3), t(5,3), i
  a = reshape([(mod(i*i, 11), i = 1, 27)], [9, 3])
  t = 1
  call blur(a, t, 9)
  call edges(a, t)
  call grow(a(:,2))
end program
