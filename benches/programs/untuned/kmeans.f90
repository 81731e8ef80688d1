! Lloyd's algorithm: each point goes to its nearest centre, and each centre to the mean of its points.
program kmeans
  implicit none
  integer, parameter :: d = 24, n = 60000, k = 40
  real(8), allocatable :: x(:,:)
  real(8) :: centre(d,k), total(d,k), dist, best, spread
  integer :: members(k), i, c, l, nearest, round
  allocate (x(d,n))
  do i = 1, n
    do l = 1, d
      x(l,i) = mod(i*(l + 6) + mod(i, 41)*l*l, 97)
    end do
  end do
  centre = x(:,1:k)
  do round = 1, 12
    total = 0
    members = 0
    spread = 0
    do i = 1, n
      best = huge(best)
      nearest = 1
      do c = 1, k
        dist = 0
        do l = 1, d
          dist = dist + (x(l,i) - centre(l,c))**2
        end do
        if (dist < best) then
          best = dist
          nearest = c
        end if
      end do
      members(nearest) = members(nearest) + 1
      do l = 1, d
        total(l,nearest) = total(l,nearest) + x(l,i)
      end do
      spread = spread + best
    end do
    do c = 1, k
      centre(:,c) = anint(total(:,c)/max(members(c), 1))
    end do
  end do
  print '(es20.12)', spread
end program kmeans
