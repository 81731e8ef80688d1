! Work arrays that are filled one element at a time, in a loop or by a callee. One element left out is a dependence.
program work_array_filled_by_elements
  implicit none
  integer, parameter :: n = 12
  integer :: w(5,6,n), v(80), r(n,n), i, j
  w = 1; v = 1; r = 0
  ! expect: parallel
  do j = 1, n
    do i = 1, n
      w(1,1,i) = j; w(2,1,i) = i; w(3,1,i) = j; w(4,1,i) = i; w(5,1,i) = j
      w(1,2,i) = j; w(2,2,i) = i; w(3,2,i) = j; w(4,2,i) = i; w(5,2,i) = j
      w(1,3,i) = j; w(2,3,i) = i; w(3,3,i) = j; w(4,3,i) = i; w(5,3,i) = j
      w(1,4,i) = j; w(2,4,i) = i; w(3,4,i) = j; w(4,4,i) = i; w(5,4,i) = j
      w(1,5,i) = j; w(2,5,i) = i; w(3,5,i) = j; w(4,5,i) = i; w(5,5,i) = j
      w(1,6,i) = j; w(2,6,i) = i; w(3,6,i) = j; w(4,6,i) = i; w(5,6,i) = j
    end do
    do i = 2, n
      r(i,j) = sum(w(:,:,i-1)) + w(5,6,i)
    end do
    w(3,4,:) = j*j
  end do
  print *, r
  ! expect: serial
  do j = 1, n
    do i = 1, n
      w(1,1,i) = j; w(2,1,i) = i; w(3,1,i) = j; w(4,1,i) = i; w(5,1,i) = j
      w(1,2,i) = j; w(2,2,i) = i; w(4,2,i) = i; w(5,2,i) = j
      w(1,3,i) = j; w(2,3,i) = i; w(3,3,i) = j; w(4,3,i) = i; w(5,3,i) = j
    end do
    do i = 1, n
      r(i,j) = sum(w(:,1:3,i))
    end do
    w(3,2,:) = j*j
  end do
  print *, r
  ! expect: parallel
  do j = 1, n
    call set_odd(v, j)
    r(1,j) = v(1) + v(27) + v(59)
    v(1:60) = j
  end do
  print *, r(1,:)
  ! expect: serial
  do j = 1, n
    call set_odd(v, j)
    r(1,j) = sum(v(27:29))
    v(1:60) = j
  end do
  print *, r(1,:)
  ! expect: parallel
  do j = 1, n
    do i = 1, n
      v(3*i) = i + j; v(3*i+1) = i - j
    end do
    do i = 2, n
      r(i,j) = v(3*i-3)*v(3*i+1)
    end do
    v(1:60) = j
  end do
  print *, r
  ! expect: serial
  do j = 1, n
    do i = 1, n
      v(3*i) = i + j; v(3*i+1) = i - j
    end do
    do i = 2, n
      r(i,j) = v(3*i-1)
    end do
    v(1:60) = j
  end do
  print *, r
end program

subroutine set_odd(v, j)
  implicit none
  integer :: v(60), j
  v(1) = j; v(3) = j; v(5) = j; v(7) = j; v(9) = j; v(11) = j; v(13) = j; v(15) = j; v(17) = j; v(19) = j
  v(21) = j; v(23) = j; v(25) = j; v(27) = j; v(29) = j; v(31) = j; v(33) = j; v(35) = j; v(37) = j; v(39) = j
  v(41) = j; v(43) = j; v(45) = j; v(47) = j; v(49) = j; v(51) = j; v(53) = j; v(55) = j; v(57) = j; v(59) = j
end subroutine
