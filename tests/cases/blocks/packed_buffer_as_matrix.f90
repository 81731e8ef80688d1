! A plane is packed into a buffer with a pitch that is known only at run time, and callees see it as a matrix.
program packed_buffer_as_matrix
  implicit none
  integer :: x(7,7,9), buffer(400), n, pitch, i, j, k, l
  n = 6 + command_argument_count(); pitch = n + 1
  x = 1; buffer = 1
  ! expect: parallel
  do k = 1, 9
    do j = 1, n
      do i = 1, n
        buffer(j + pitch*(i-1)) = x(i,j,k) + k
      end do
    end do
    call running_sum(buffer, pitch, n, n)
    do j = 1, n
      do i = 1, n
        x(i,j,k) = buffer(j + pitch*(i-1))
      end do
    end do
  end do
  print *, x
  ! expect: parallel
  do k = 1, 9
    call set_matrix(buffer(5), pitch, n, n, k)
    call running_sum(buffer(5), pitch, n, n)
    do i = 1, n
      x(i,1,k) = sum(buffer(5 + pitch*(i-1) : 4 + n + pitch*(i-1)))
    end do
  end do
  print *, x
  ! expect: parallel
  do k = 1, 9
    do l = 0, 2
      do j = 0, n - 1
        do i = 1, n
          buffer(i + pitch*(j + n*l)) = k + l*j
        end do
      end do
    end do
    do j = 0, n - 1
      do i = 1, n
        x(i,j+1,k) = buffer(i + pitch*j) + buffer(i + pitch*(j + 2*n))
      end do
    end do
  end do
  print *, x
  buffer = 1
  ! The row between the columns is not set.
  ! expect: serial
  do k = 1, 9
    call set_matrix(buffer, pitch, n, n, k)
    call running_sum(buffer, pitch, n + 1, n)
    x(1,1,k) = buffer(pitch*n)
  end do
  print *, x(1,1,:)
  ! Nor is a further column.
  ! expect: serial
  do k = 1, 9
    call set_matrix(buffer, pitch, n, n, k)
    call running_sum(buffer, pitch, n, n + 1)
    x(1,1,k) = buffer(1 + pitch*n)
  end do
  print *, x(1,1,:)
  ! With another pitch, other elements are read.
  ! expect: serial
  do k = 1, 9
    call set_matrix(buffer, pitch, n, n, k)
    call running_sum(buffer, n, n, n)
    x(1,1,k) = sum(buffer(1:n*n))
  end do
  print *, x(1,1,:)
  call flat_and_square(n, x(:,1,1))
end program

! Columns with no gap between them are one stretch, and a stretch that is long enough is a whole matrix.
subroutine flat_and_square(n, r)
  implicit none
  integer :: n, r(7), square(n,n), flat(n*n+n), k
  if (n < 1) return
  square = 1; flat = 1
  ! expect: parallel
  do k = 1, 7
    call set_all(square, n*n, k)
    call set_matrix(flat, n, n, n, k)
    r(k) = sum(square) + sum(flat(1:n*n))
    square(n,n) = k*k; flat = k*k
  end do
  print *, r
  square = 1; flat = 1
  ! expect: serial
  do k = 1, 7
    call set_all(square, n*n - 1, k)
    r(k) = sum(square)
    square(n,n) = k*k
  end do
  print *, r
  ! expect: serial
  do k = 1, 7
    call set_matrix(flat, n + 1, n, n, k)
    r(k) = sum(flat(1:n*n))
    flat = k*k
  end do
  print *, r
end subroutine

subroutine set_all(c, n, k)
  implicit none
  integer :: n, k, c(n)
  c = k
end subroutine

subroutine set_matrix(b, pitch, rows, columns, k)
  implicit none
  integer :: pitch, rows, columns, k, b(pitch,*)
  b(1:rows,1:columns) = k
end subroutine

subroutine running_sum(b, pitch, rows, columns)
  implicit none
  integer :: pitch, rows, columns, i, b(pitch,columns)
  do i = 2, columns
    b(1:rows,i) = b(1:rows,i) + b(1:rows,i-1)
  end do
end subroutine
