! Past four loops whose indices are in no subscript, the others get the direction *, and still carry dependences.
program many_loops_outside_subscripts
  implicit none
  integer :: a(0:41), k1, k2, k3, k4, k5, k6, i
  a = 1
  do k1 = 1, 2
    do k2 = 1, 2
      do k3 = 1, 2
        do k4 = 1, 2
          ! expect: serial
          do k5 = 1, 3
            ! expect: serial
            do k6 = 1, 3
              ! expect: serial
              do i = 1, 40
                a(i) = mod(3*a(i-1) + a(i+1) + k5 + 7*k6, 1001)
              end do
            end do
          end do
        end do
      end do
    end do
  end do
  print *, a
end program
