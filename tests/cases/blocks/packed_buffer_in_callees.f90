! Subscripts that pack several indices, in a loop over any of them, and in callees that pack and unpack a buffer.
program packed_buffer_in_callees
  implicit none
  integer :: buffer(400), grid(4,10), r(9), n, m, width, i, k
  n = 5 + command_argument_count(); m = 3 + command_argument_count()**2; width = n - 1
  buffer = 1; grid = 1
  call by_rows(buffer, n, m)
  ! expect: parallel
  do i = 1, 40
    grid(mod(i - 1, width) + 1, (i - 1)/width + 1) = i
  end do
  ! expect: serial
  do i = 1, 39
    grid(mod(i - 1, width) + 1, (i - 1)/(width + 1) + 1) = i
  end do
  print *, buffer, grid
  ! expect: parallel
  do k = 1, 9
    call pack_plane(buffer, n + 2, n, m, k)
    call unpack_plane(buffer, n + 2, n, m, r(k))
    buffer = k
  end do
  print *, r
  ! expect: serial
  do k = 1, 9
    call pack_plane(buffer, n + 2, n, m, k)
    call unpack_plane(buffer, n + 2, n + 1, m, r(k))
    buffer = k
  end do
  print *, r
  ! The callee sets all but the first of the elements that it reads.
  ! expect: parallel
  do k = 1, 9
    buffer(1) = k
    call extend(buffer, 2, n, r(k))
  end do
  print *, r
  ! expect: serial
  do k = 1, 9
    buffer(1) = k
    call extend(buffer, 3, n, r(k))
    buffer(2) = k
  end do
  print *, r
end program

subroutine by_rows(b, n, m)
  implicit none
  integer :: b(*), n, m, i, j, k
  ! expect: parallel
  do k = 1, m
    do i = 0, 3
      do j = 1, n
        b(j + (n+1)*(k - 1 + m*i)) = 2*b(j + (n+1)*(k - 1 + m*i)) + k
      end do
    end do
  end do
  ! expect: serial
  do j = 1, n + 1
    do i = 0, m
      b(j + n*i) = 2*b(j + n*i) + j
    end do
  end do
  ! expect: serial
  do k = 0, m
    do i = 0, 3
      do j = 1, n
        b(j + n*(k + m*i)) = 2*b(j + n*(k + m*i)) + k
      end do
    end do
  end do
end subroutine

subroutine pack_plane(b, pitch, n, m, k)
  implicit none
  integer :: b(*), pitch, n, m, k, i, j
  do j = 1, m
    do i = 1, n
      b(i + pitch*(j-1)) = i*k + j
    end do
  end do
end subroutine

subroutine unpack_plane(b, pitch, n, m, total)
  implicit none
  integer :: b(*), pitch, n, m, total, i, j
  total = 0
  do i = 1, n
    do j = 0, m - 1
      total = total + b(i + pitch*j)
    end do
  end do
end subroutine

subroutine extend(b, from, n, total)
  implicit none
  integer :: b(*), from, n, total
  b(from:n) = b(1) + 1
  total = sum(b(1:n))
end subroutine
